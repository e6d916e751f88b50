package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Logs in anew every few seconds, at one ready pod after another, on a thread of its own. */
final class Visitor implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private final Shop shop;
    private final Login login;
    private final AtomicInteger visits = new AtomicInteger();
    private final CompletableFuture<Void> running;
    private volatile boolean closed;

    Visitor(Shop shop, Login login) {
        this.shop = shop;
        this.login = login;
        running = CompletableFuture.runAsync(
                this::run, task -> Thread.ofPlatform().daemon().start(task));
    }

    /** Waits for one more login, and fails if any so far has. */
    void assertAlwaysAdmitted() {
        int before = visits.get();
        await("the next login").until(() -> running.isDone() || visits.get() > before);
        running.getNow(null);
    }

    private void run() {
        try {
            while (!closed) {
                List<Pod> ready = new ArrayList<>(
                        shop.pods().stream().filter(Readiness::isPodReady).toList());
                Collections.rotate(ready, visits.get());
                assertThat(ready.stream().anyMatch(this::admits))
                        .as("a login at some pod")
                        .isTrue();
                visits.incrementAndGet();
                Thread.sleep(PAUSE);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A pod may have stopped since it was listed. One that runs must refuse neither the login nor the handshake. */
    private boolean admits(Pod pod) {
        try {
            Optional<String> refusal = login.tryAt(pod);
            assertThat(refusal.filter(reason -> !reason.contains("is stopping")))
                    .as("the refusal of %s", pod.getMetadata().getName())
                    .isEmpty();
            return refusal.isEmpty();
        } catch (IOException failure) {
            assertThat(failure.getCause())
                    .as(failure.toString())
                    .satisfiesAnyOf(
                            cause -> assertThat(cause).isNull(),
                            cause -> assertThat(cause).isInstanceOf(IOException.class));
            return false;
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
