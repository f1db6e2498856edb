//! Segments, keyword index, vectors and the stored format.
