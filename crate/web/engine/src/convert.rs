//! Values, errors and cancellation on their way between Rust and JavaScript.

use dowse_engine::{Cause, Error, Result};
use js_sys::{Object, Reflect, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal};

/// An error's name is its cause, since that survives the way to another thread.
const PREFIX: &str = "dowse:";

/// An [`Error`] on its way to JavaScript.
pub struct Thrown(Error);

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(error): Thrown) -> Self {
        let thrown = js_sys::Error::new(&error.message);
        let cause = to_js(&error.cause).ok().and_then(|cause| cause.as_string());
        thrown.set_name(&format!("{PREFIX}{}", cause.unwrap_or_default()));
        thrown.into()
    }
}

pub fn caught(thrown: JsValue) -> Error {
    let name = field(&thrown, "name").as_string().unwrap_or_default();
    match name.strip_prefix(PREFIX).and_then(|cause| from_js::<Cause>(cause.into()).ok()) {
        Some(cause) => Error::new(cause, message_of(&thrown)),
        None => Error::internal(message_of(&thrown)),
    }
}

pub fn message_of(thrown: &JsValue) -> String {
    field(thrown, "message").as_string().unwrap_or_else(|| format!("{thrown:?}"))
}

/// `None` becomes `undefined`, as in answers.
pub fn to_js(value: &impl Serialize) -> Result<JsValue> {
    value.serialize(&Serializer::new().serialize_maps_as_objects(true)).map_err(Error::internal)
}

/// `None` becomes `null`, as in what is stored or shown.
pub fn to_js_with_nulls(value: &impl Serialize) -> Result<JsValue> {
    let serializer = Serializer::new().serialize_maps_as_objects(true);
    value.serialize(&serializer.serialize_missing_as_null(true)).map_err(Error::internal)
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(Error::internal)
}

pub fn bytes_of(value: &JsValue) -> Option<Vec<u8>> {
    value.dyn_ref().map(Uint8Array::to_vec)
}

pub fn array_of(bytes: &[u8]) -> JsValue {
    Uint8Array::from(bytes).into()
}

pub fn object<const N: usize>(fields: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value).unwrap_throw();
    }
    object.into()
}

pub fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or(JsValue::UNDEFINED)
}

/// Aborts its signal when it is dropped, as with the future that holds it.
pub struct Abort(AbortController);

impl Abort {
    pub fn on_drop() -> Self {
        Self(AbortController::new().unwrap_throw())
    }

    pub fn signal(&self) -> AbortSignal {
        self.0.signal()
    }
}

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}
