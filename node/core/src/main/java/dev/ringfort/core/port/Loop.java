package dev.ringfort.core.port;

import java.time.Duration;
import java.util.concurrent.Executor;

/** Runs tasks one at a time, those from one thread in the order given. State that one loop owns needs no lock. */
public interface Loop extends Executor {
    /** Never runs the task before returning. Once the scheduler has stopped, tasks are dropped silently. */
    @Override
    void execute(Runnable task);

    void schedule(Duration delay, Runnable task);

    /**
     * Throws if the caller is on another thread, where the loop can tell. That happens by surprise: what is chained to a
     * future runs on the thread that chains it if the future has just completed, whichever loop completed it.
     */
    default void requireCurrent() {}
}
