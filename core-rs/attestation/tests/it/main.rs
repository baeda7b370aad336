mod driving;
mod files;
mod following;
mod presenting;
mod reusing;
mod sample;
mod summaries;
mod vectors;
