//! Rearranged copies of some samples, shared by all who train on them at one time.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// A way to arrange samples. With the type of the result, it decides every value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    /// Inputs and targets as they are, in the training's precision.
    Rounded,
    /// Inputs and targets with a row in each lane, in batches of so many rows.
    Batches(usize),
    /// Inputs with a row in each lane.
    InputsAcross,
    /// The inputs of each row along a line of so many vectors.
    InputsAlong(usize),
    /// Its targets, likewise.
    TargetsAlong(usize),
}

/// The copies in use. Each is freed with its last user, and none is part of the samples' value.
#[derive(Debug, Default)]
pub(crate) struct Forms(Mutex<Vec<(Form, Weak<dyn Any + Send + Sync>)>>);

impl Forms {
    /// The copy that is in use already, or else a new one. Other threads wait for it rather than make their own.
    pub(crate) fn get<T: Any + Send + Sync>(&self, form: Form, make: impl FnOnce() -> T) -> Arc<T> {
        let mut copies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        copies.retain(|(_, copy)| copy.strong_count() > 0);
        let mut alike = copies.iter().filter(|(known, _)| *known == form);
        alike.find_map(|(_, copy)| copy.upgrade()?.downcast().ok()).unwrap_or_else(|| {
            let copy = Arc::new(make());
            copies.push((form, Arc::<T>::downgrade(&copy)));
            copy
        })
    }
}

impl Clone for Forms {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Forms {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_shared_while_it_is_in_use_and_only_in_its_own_form_and_type() {
        let forms = Forms::default();
        let first = forms.get(Form::Batches(8), || 1_u8);
        assert!(Arc::ptr_eq(&first, &forms.get(Form::Batches(8), || 2_u8)));
        assert_eq!(*forms.get(Form::Batches(9), || 3_u8), 3);
        assert_eq!(*forms.get(Form::Batches(8), || 4_u16), 4);
        drop(first);
        assert_eq!(*forms.get(Form::Batches(8), || 5_u8), 5);
    }
}
