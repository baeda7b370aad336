//! Every claim is judged twice, in the clear and by its circuit, and the two must agree.

mod amounts;
mod calendar;
mod commitments;
mod cost;
mod dates;
mod harness;
mod literals;
mod numbers;
mod readings;
mod strings;
mod syntax;
mod whole_value;
