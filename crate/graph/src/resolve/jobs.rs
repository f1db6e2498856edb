//! Leads from the call that queues a job to the method that a library then runs.

use dowse_types::Term;

use super::{
    Resolver,
    evaluate::Want,
    project::{FileId, Name},
    values::ValueId,
};

/// The method that does a job's work, with those that ask for it: in Active Job and Sidekiq, and
/// in Laravel.
const QUEUES: [(&str, &[&str]); 2] = [
    (
        "perform",
        &[
            "perform_later",
            "perform_now",
            "perform_async",
            "perform_in",
            "perform_at",
            "perform_bulk",
        ],
    ),
    (
        "handle",
        &["dispatch", "dispatchSync", "dispatchIf", "dispatchUnless", "dispatchAfterResponse"],
    ),
];

impl Resolver<'_> {
    /// What a callee such as `ReportJob.perform_later` gets to run.
    pub fn queued(&mut self, file: FileId, callee: Term, name: Name) -> Option<ValueId> {
        let (of, want) = match callee {
            Term::Member { of, .. } => (of, Want::Value),
            Term::Path { of, .. } => (of, Want::Type),
            _ => return None,
        };
        let name = self.project.text(name);
        let (work, _) = QUEUES.iter().find(|(_, starters)| starters.contains(&name))?;
        let work = self.project.known_name(work)?;
        let job = self.evaluate(file, of, want);
        self.own_member(file, job, work, Want::Call)
    }
}
