use std::sync::{Arc, OnceLock};

/// A value that is worked out when first needed. Snapshots share it until the writer clears its own.
pub(crate) struct Cached<T>(Arc<OnceLock<T>>);

impl<T> Cached<T> {
    #[inline]
    pub fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(make)
    }

    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

impl<T> From<T> for Cached<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value.into()))
    }
}

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Clone for Cached<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
