mod battle;
mod costs;
mod names;
mod rebuilding;
mod telling;
