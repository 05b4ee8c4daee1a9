//! Starts the streamer's threads, and ends them when it is dropped.

use std::{
    io,
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
};

use tokio::runtime;

use super::{engine::Engine, shared::Shared, writer};

pub(super) struct Threads {
    shared: Arc<Shared>,
    runtime: runtime::Handle,
    handles: Vec<JoinHandle<()>>,
}

impl Threads {
    pub(super) fn start(shared: &Arc<Shared>) -> io::Result<Self> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let mut threads =
            Self { shared: shared.clone(), runtime: runtime.handle().clone(), handles: Vec::new() };
        threads.spawn("stream network", move |shared| {
            runtime.block_on(async { Engine::new(shared).run().await });
            // A name lookup cannot be cancelled, and is not worth waiting for.
            runtime.shutdown_background();
        })?;
        threads.spawn("stream disk", |shared| writer::run(&shared))?;
        Ok(threads)
    }

    fn spawn(
        &mut self,
        name: &str,
        work: impl FnOnce(Arc<Shared>) + Send + 'static,
    ) -> io::Result<()> {
        let shared = self.shared.clone();
        self.handles.push(thread::Builder::new().name(name.into()).spawn(|| work(shared))?);
        Ok(())
    }

    /// Runs it on the network thread, and waits.
    pub(super) fn wait_for<T: Send + 'static>(
        &self,
        errand: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let (sender, receiver) = mpsc::channel();
        self.runtime.spawn(async move { sender.send(errand.await).is_ok() });
        receiver.recv().ok()
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.shared.order(|orders| orders.is_ending = true);
        self.shared.disk.wake();
        for handle in self.handles.drain(..) {
            let _ = handle.join();
        }
    }
}
