package dev.ringfort.core.port;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;

/** A node's threads. No task waits for another task: in the simulator they all share one thread. */
public interface Scheduler {
    /** The loops that own connections and run requests. They never wait for a disk. Always the same objects. */
    List<Loop> requestLoops();

    /** A loop apart from requests for the node's part in the cluster. It may own links, and never waits for a disk. */
    Loop controlLoop();

    /** A new loop whose tasks may wait for the disk or run long. */
    Loop newWorker(String name);

    /** A pool for short tasks that wait for the disk or for a name lookup. */
    Executor io();

    /** Lets a worker's long task leave its core to others for a while. */
    void rest(Duration duration);
}
