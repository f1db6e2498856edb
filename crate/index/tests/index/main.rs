mod damage;
mod host;
mod portable;
mod refresh;
mod sequences;
mod vectors;
