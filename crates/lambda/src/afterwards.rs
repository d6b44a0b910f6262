//! Work that goes on after its request has been answered.
//!
//! Lambda freezes an instance when it asks for its next event, and not when it responds.

use std::cell::RefCell;
use std::pin::Pin;

use tokio::sync::RwLock;

/// Each piece of work holds a read lock.
static UNDER_WAY: RwLock<()> = RwLock::const_new(());

tokio::task_local! {
    static PUT_OFF: RefCell<Vec<Pin<Box<dyn Future<Output = ()> + Send>>>>;
}

/// Starts the work. Under [`serve`](crate::serve) and its like, it gets to end.
pub async fn outlasting_the_response(work: impl Future<Output = ()> + Send + 'static) {
    let under_way = UNDER_WAY.read().await;
    tokio::spawn(async move {
        work.await;
        drop(under_way);
    });
}

/// On Lambda, the work begins once the response has been sent: beside the request's own, it would
/// need a second connection to the table. Anywhere else it is done at once.
pub async fn after_the_response(work: impl Future<Output = ()> + Send + 'static) {
    match PUT_OFF.try_with(|_| ()) {
        Ok(()) => PUT_OFF.with(|put_off| put_off.borrow_mut().push(Box::pin(work))),
        Err(_) => work.await,
    }
}

/// The runtime must call [`finish`] after each response.
pub(crate) async fn allowed_in<T>(runtime: impl Future<Output = T>) -> T {
    PUT_OFF.scope(RefCell::default(), runtime).await
}

pub(crate) async fn finish() {
    for work in PUT_OFF.with(RefCell::take) {
        work.await;
    }
    drop(UNDER_WAY.write().await);
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    async fn put_off_a_signal() -> oneshot::Receiver<()> {
        let (signal, receiver) = oneshot::channel();
        after_the_response(async { _ = signal.send(()) }).await;
        receiver
    }

    #[tokio::test]
    async fn work_is_put_off_only_where_it_will_be_finished() {
        assert_eq!(put_off_a_signal().await.try_recv(), Ok(()));
        allowed_in(async {
            let mut signal = put_off_a_signal().await;
            tokio::task::yield_now().await;
            assert!(signal.try_recv().is_err());
            finish().await;
            assert_eq!(signal.try_recv(), Ok(()));
        })
        .await;
    }
}
