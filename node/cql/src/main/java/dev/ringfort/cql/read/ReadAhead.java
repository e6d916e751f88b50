package dev.ringfort.cql.read;

import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Page;
import dev.ringfort.cql.plan.ReadBudget;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The first pages of the next few partitions of an IN or of an index, asked for early so that their round trips overlap. A page that
 * arrives when the node has no room for it is dropped, to be read again in its turn. For one thread.
 */
final class ReadAhead {
    private static final int DEPTH = 8;

    private final ReadBudget budget;
    private final int scopes;
    private Map<Integer, CompletableFuture<Page>> asked = Map.of();
    private int askedUpTo;
    private long held;
    private boolean stopped;

    ReadAhead(ReadBudget budget, int scopes) {
        this.budget = budget;
        this.scopes = scopes;
    }

    /** The next page of the current scope. If that takes a while, the scopes after it are asked for too. */
    CompletableFuture<Page> page(int current, IntFunction<CompletableFuture<Page>> read) {
        CompletableFuture<Page> early = asked.isEmpty() ? null : take(current);
        CompletableFuture<Page> page = early != null ? early : read.apply(current);
        if (current < scopes - 1 && !page.isDone()) {
            extend(current, read);
        }
        return page;
    }

    private void extend(int current, IntFunction<CompletableFuture<Page>> read) {
        asked = asked.isEmpty() ? new HashMap<>() : asked;
        askedUpTo = Math.max(askedUpTo, current);
        while (!stopped && askedUpTo < Math.min(current + DEPTH, scopes - 1)) {
            int scope = ++askedUpTo;
            CompletableFuture<Page> page = read.apply(scope);
            asked.put(scope, page);
            // A failure is reported when its turn comes.
            Futures.then(page, arrived -> keep(scope, arrived), _ -> {});
        }
    }

    /** Hands over the first page of the scope, if it was asked for. */
    private @Nullable CompletableFuture<Page> take(int scope) {
        CompletableFuture<Page> page = asked.remove(scope);
        if (page != null && page.state() == Future.State.SUCCESS) {
            release(size(page.resultNow()));
        }
        return page;
    }

    void close() {
        asked = Map.of();
        if (held > 0) {
            release(held);
        }
    }

    private void keep(int scope, Page page) {
        if (!asked.containsKey(scope)) {
            return;
        }
        if (budget.tryKeep(size(page))) {
            held += size(page);
        } else {
            asked.remove(scope);
            stopped = true;
        }
    }

    private void release(long bytes) {
        held -= bytes;
        budget.release(bytes);
    }

    /** A page keeps alive the whole array that it lies in. */
    private static long size(Page page) {
        return page.data().bytes().array().length;
    }
}
