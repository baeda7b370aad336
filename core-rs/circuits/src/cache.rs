use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Bit, Builder, Circuit};

/// Builds a component once for the process. `key` must say everything that it depends on, and
/// come from a small set.
pub(crate) fn component(
    key: String,
    outputs: impl FnOnce(&mut Builder) -> Vec<Bit>,
) -> Arc<Circuit> {
    static BUILT: Mutex<BTreeMap<String, Arc<Circuit>>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    let circuit = built.entry(key).or_insert_with(|| {
        let mut builder = Builder::new();
        let outputs = outputs(&mut builder);
        Arc::new(builder.finish(&outputs))
    });
    circuit.clone()
}
