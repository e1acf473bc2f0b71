#![allow(dead_code)]
mod check;
mod diagnostic;
mod limits;
mod rules;
mod shipped;
mod syntax;
