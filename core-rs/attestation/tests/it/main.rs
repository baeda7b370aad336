mod driving;
mod files;
mod following;
mod presenting;
mod sample;
mod summaries;
mod vectors;
