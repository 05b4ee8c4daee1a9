mod bindings;
mod costs;
mod events;
mod layout;
mod rebuilding;
mod screen;
mod text;
