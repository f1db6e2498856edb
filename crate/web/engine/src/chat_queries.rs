//! What chat and its optional jobs may ask of the open index.

use dowse_search::{
    AnswerCheckRequest, ChatPrompts, Finding, QuestionReading, Unsummarised, UnsummarisedRequest,
    Upload,
};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::queries::{Answer, Queries};

#[wasm_bindgen]
impl Queries {
    #[wasm_bindgen(js_name = chatPrompts)]
    pub fn chat_prompts(&self) -> Answer<ChatPrompts> {
        Ok(dowse_search::chat_prompts().into_ts()?)
    }

    #[wasm_bindgen(js_name = readQuestion)]
    pub fn read_question(&self, question: &str) -> Answer<QuestionReading> {
        Ok(dowse_search::read_question(question).into_ts()?)
    }

    #[wasm_bindgen(js_name = checkAnswer)]
    pub fn check_answer(
        &self,
        request: Ts<AnswerCheckRequest>,
    ) -> Result<Vec<Ts<Finding>>, JsError> {
        let findings = dowse_search::check_answer(&self.index.borrow(), &request.to_rust()?)?;
        Ok(findings.iter().map(Tsify::into_ts).collect::<Result<_, _>>()?)
    }

    pub fn unsummarised(&self, request: Ts<UnsummarisedRequest>) -> Answer<Unsummarised> {
        Ok(dowse_search::unsummarised(&self.index.borrow(), &request.to_rust()?)?.into_ts()?)
    }

    #[wasm_bindgen(js_name = summaryUpload)]
    pub fn summary_upload(&self) -> Answer<Upload> {
        Ok(dowse_search::summary_upload(&self.index.borrow())?.into_ts()?)
    }

    #[wasm_bindgen(js_name = embeddingUpload)]
    pub fn embedding_upload(&self) -> Answer<Upload> {
        Ok(dowse_search::embedding_upload(&self.index.borrow())?.into_ts()?)
    }
}
