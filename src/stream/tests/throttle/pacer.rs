//! Callers that share one throttle.

use std::{cell::RefCell, time::Duration};

use futures_util::FutureExt;
use stream::{Echo, Pacer, Throttle};

#[tokio::test]
async fn callers_take_turns_and_one_that_gives_up_holds_nobody_up() {
    let pacer = Pacer::default();
    assert_eq!(pacer.permit(1 << 30).now_or_never(), Some(1 << 30));

    let hear = || pacer.hear(Echo { ping: Duration::from_millis(20), ..Echo::default() });
    hear();
    assert_eq!(pacer.permit(1 << 30).now_or_never(), None);
    let echoes = async {
        loop {
            tokio::time::sleep(Throttle::ECHO_EVERY).await;
            hear();
        }
    };
    let order = RefCell::new(String::new());
    let caller = async |name| {
        for _ in 0..4 {
            assert!((1..10_000).contains(&pacer.permit(1 << 30).await));
            order.borrow_mut().push(name);
        }
    };
    tokio::select! {
        () = echoes => {}
        _ = futures_util::future::join(caller('a'), caller('b')) => {}
    }
    assert_eq!(order.into_inner(), "abababab");
}
