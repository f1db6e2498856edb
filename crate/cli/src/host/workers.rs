//! A thread for each core, to parse, link and embed.

use std::{
    cell::{OnceCell, RefCell},
    num::NonZeroUsize,
    panic::{self, AssertUnwindSafe},
    rc::Rc,
    sync::{Arc, LazyLock},
    thread,
};

use async_trait::async_trait;
use dowse_engine::{
    EmbedderChoice, Error, FileToParse, LocalModel, Result, WorkerFailure, Workers,
};
use dowse_index::{Batch, Made, Work};
use dowse_syntax::Parser;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::oneshot;

use super::{Machine, model::OnnxModel};

/// Syntax trees and call chains can be deep. Only the part that is used takes memory.
pub const STACK_BYTES: usize = 256 << 20;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));

thread_local! {
    /// It keeps its compiled queries.
    static PARSER: RefCell<Option<Parser>> = const { RefCell::new(None) };
}

/// Started when first needed, since most commands find nothing to do.
#[derive(Clone, Default)]
pub struct Threads(Rc<OnceCell<Result<ThreadPool>>>);

impl Threads {
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, WorkerFailure> + Send + 'static,
    ) -> Result<T, WorkerFailure> {
        let start = || {
            let pool = ThreadPoolBuilder::new().num_threads(*CORES).stack_size(STACK_BYTES);
            pool.build().map_err(Error::internal)
        };
        let pool = self
            .0
            .get_or_init(start)
            .as_ref()
            .map_err(|error| WorkerFailure::Unavailable(error.clone()))?;
        let (sender, outcome) = oneshot::channel();
        pool.spawn(move || {
            if !sender.is_closed()
                && let Ok(outcome) = panic::catch_unwind(AssertUnwindSafe(work))
            {
                drop(sender.send(outcome));
            }
        });
        outcome.await.unwrap_or_else(|_| Err(panicked(None)))
    }
}

#[async_trait(?Send)]
impl Workers for Machine {
    fn count(&self) -> usize {
        *CORES
    }

    async fn parse(
        &self,
        _: Option<&'static str>,
        files: Arc<Vec<FileToParse>>,
    ) -> Result<Vec<u8>, WorkerFailure> {
        self.threads.run(move || parse(&files)).await
    }

    async fn run_job(&self, work: Work) -> Result<Made, WorkerFailure> {
        let failed = |error: dowse_index::Error| WorkerFailure::Crashed {
            at: None,
            cause: error.to_string(),
        };
        self.threads.run(move || work.run().map_err(failed)).await
    }

    async fn local_model(&self, choice: &EmbedderChoice) -> Result<Rc<dyn LocalModel>> {
        Ok(Rc::new(OnnxModel::find(choice, self.threads.clone()).await?))
    }
}

fn parse(files: &[FileToParse]) -> Result<Vec<u8>, WorkerFailure> {
    // A parser that panics is not put back.
    let mut parser = PARSER.take().unwrap_or_else(|| Parser::new(dowse_grammars::find));
    let mut batch = Batch::default();
    for (at, FileToParse { file, content, fallback }) in files.iter().enumerate() {
        let language = file.entry.language.as_deref();
        let add = || match content {
            Err(cause) => batch.add_unreadable(file, cause),
            Ok(bytes) => batch.add(file, bytes, |path, text| match fallback {
                None => parser.parse_as(language, path, text),
                Some(reason) => Parser::parse_plainly(language, path, text, reason),
            }),
        };
        panic::catch_unwind(AssertUnwindSafe(add)).map_err(|_| panicked(Some(at)))?;
    }
    PARSER.set(Some(parser));
    Ok(batch.finish())
}

fn panicked(at: Option<usize>) -> WorkerFailure {
    WorkerFailure::Crashed { at, cause: "an internal error".to_owned() }
}
