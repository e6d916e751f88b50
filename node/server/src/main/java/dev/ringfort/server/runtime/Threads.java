package dev.ringfort.server.runtime;

import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.RejectedExecutionHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every thread of one node. Safe on any thread. */
final class Threads implements Scheduler {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);

    /** Each may hold a large row several times over while it reads, so a small heap affords fewer. */
    private static final int IO_THREADS = Math.clamp(Runtime.getRuntime().maxMemory() / (32 << 20), 4, 16);

    private static final Duration IO_THREAD_IDLE = Duration.ofMinutes(1);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(10);
    /** How long tasks may keep a loop from its sockets. Netty's own second would defeat a scan that yields. */
    private static final long TASK_TURN_MILLIS = 1;

    private final String name;
    private final List<Loop> requestLoops;
    private final Loop controlLoop;
    private final EventLoop acceptLoop;
    private final ThreadPoolExecutor io;
    private final Pacer pacer;
    private final List<EventExecutor> executors = new CopyOnWriteArrayList<>();
    private final EventLoopGroup requestGroup;
    private volatile boolean stopped;

    Threads(String name, Transport transport, int requestLoopCount) {
        this.name = name;
        requestGroup = eventLoops("request", transport, requestLoopCount);
        List<Loop> loops = new ArrayList<>();
        requestGroup.forEach(executor -> loops.add(adopt(executor)));
        requestLoops = List.copyOf(loops);
        controlLoop = adopt(eventLoops("control", transport, 1).next());
        acceptLoop = eventLoops("accept", transport, 1).next();
        executors.add(acceptLoop);
        io = new ThreadPoolExecutor(
                IO_THREADS,
                IO_THREADS,
                IO_THREAD_IDLE.toSeconds(),
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                named("io"),
                new ThreadPoolExecutor.DiscardPolicy());
        io.allowCoreThreadTimeOut(true);
        pacer = new Pacer(requestLoops);
    }

    @Override
    public List<Loop> requestLoops() {
        return requestLoops;
    }

    @Override
    public Loop controlLoop() {
        return controlLoop;
    }

    @Override
    public Loop newWorker(String role) {
        return adopt(new DefaultEventExecutor(named(role)));
    }

    @Override
    public Executor io() {
        return task -> io.execute(() -> pacer.run(() -> run(task)));
    }

    @Override
    public void rest(Duration duration) {
        LockSupport.parkNanos(duration.toNanos());
    }

    /** Owns the listening sockets and runs nothing else, so any other thread may wait for a port to open or close. */
    EventLoop acceptLoop() {
        return acceptLoop;
    }

    EventLoopGroup requestGroup() {
        return requestGroup;
    }

    /** The request loop that a channel of {@link #requestGroup} was given to. */
    Loop loopOf(Channel channel) {
        return requestLoops.stream()
                .filter(loop -> eventLoopOf(loop).equals(channel.eventLoop()))
                .findFirst()
                .orElseThrow();
    }

    static EventLoop eventLoopOf(Loop loop) {
        if (loop instanceof NettyLoop netty && netty.executor instanceof IoEventLoop eventLoop) {
            return eventLoop;
        }
        throw new IllegalArgumentException("Only a request loop or the control loop can own a socket.");
    }

    /** Lets running tasks finish rather than interrupting them, which would close the files that they use. */
    void stop() {
        stopped = true;
        List<ExecutorService> all = new ArrayList<>(executors);
        all.add(io);
        io.shutdown();
        for (EventExecutor executor : executors) {
            var _ = executor.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        }
        long deadline = System.nanoTime() + STOP_TIMEOUT.toNanos();
        try {
            for (ExecutorService executor : all) {
                if (!executor.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                    LOG.warn("A task of {} is still running {} s after the stop.", name, STOP_TIMEOUT.toSeconds());
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private Loop adopt(EventExecutor executor) {
        executors.add(executor);
        return new NettyLoop(executor);
    }

    private EventLoopGroup eventLoops(String role, Transport transport, int count) {
        return new MultiThreadIoEventLoopGroup(count, named(role), transport.handlers()) {
            @Override
            protected IoEventLoop newChild(Executor executor, IoHandlerFactory handlers, Object... unused) {
                return new SingleThreadIoEventLoop(
                        this,
                        executor,
                        handlers,
                        Integer.MAX_VALUE,
                        RejectedExecutionHandlers.reject(),
                        TASK_TURN_MILLIS);
            }
        };
    }

    /** Netty's own kind of thread, on which its buffer caches work. */
    private ThreadFactory named(String role) {
        var factory = new DefaultThreadFactory(role);
        var count = new AtomicInteger();
        return task -> {
            Thread thread = factory.newThread(task);
            thread.setName(name + "-" + role + "-" + count.incrementAndGet());
            thread.setUncaughtExceptionHandler((_, bug) -> report(bug));
            return thread;
        };
    }

    private void run(Runnable task) {
        try {
            if (!stopped) {
                task.run();
            }
        } catch (RuntimeException | Error bug) {
            report(bug);
        }
    }

    private static void report(Throwable bug) {
        LOG.error("A task failed on {}.", Thread.currentThread().getName(), bug);
    }

    private final class NettyLoop implements Loop {
        private final EventExecutor executor;

        NettyLoop(EventExecutor executor) {
            this.executor = executor;
        }

        @Override
        public void execute(Runnable task) {
            try {
                if (!stopped) {
                    executor.execute(() -> run(task));
                }
            } catch (RejectedExecutionException stoppedMeanwhile) {
                LOG.trace("Dropped a task of a stopped node.", stoppedMeanwhile);
            }
        }

        @Override
        public void requireCurrent() {
            if (!executor.inEventLoop()) {
                throw new IllegalStateException(Thread.currentThread().getName() + " has touched another loop's state");
            }
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            try {
                if (!stopped) {
                    long nanos = TimeUnit.NANOSECONDS.convert(delay);
                    var _ = executor.schedule(() -> run(task), nanos, TimeUnit.NANOSECONDS);
                }
            } catch (RejectedExecutionException stoppedMeanwhile) {
                LOG.trace("Dropped a task of a stopped node.", stoppedMeanwhile);
            }
        }
    }
}
