mod driving;
mod files;
mod presenting;
mod sample;
mod summaries;
mod vectors;
