//! The lines with which intake starts each cell of a notebook, for syntax to cut at.

pub const CODE_CELL: &str = "# %%";
pub const PROSE_CELL: &str = "# %% [markdown]";
