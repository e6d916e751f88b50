package dev.ringfort.storage.memory;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts the users of something, starting with its maker, and disposes of it after the last. Safe on any thread. */
public final class References {
    private final AtomicInteger count = new AtomicInteger(1);
    private final Runnable dispose;

    /** {@code dispose} runs on the thread of the last user, which may be a request loop, so it must not wait. */
    public References(Runnable dispose) {
        this.dispose = dispose;
    }

    /** Adds a user, unless the last one has already gone. */
    public boolean tryAcquire() {
        for (int users = count.get(); users > 0; users = count.get()) {
            if (count.compareAndSet(users, users + 1)) {
                return true;
            }
        }
        return false;
    }

    /** Adds a user on behalf of a present one. */
    public void acquire() {
        if (!tryAcquire()) {
            throw new IllegalStateException("used after its disposal");
        }
    }

    public void release() {
        if (count.decrementAndGet() == 0) {
            dispose.run();
        }
    }
}
