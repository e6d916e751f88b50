package dev.ringfort.cluster.paxos;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The proposals that this node may have accepted, and does not know to be finished. Anybody may yet apply one, so like a
 * hint it keeps later deletes from being purged. Safe on any thread.
 */
public final class OpenProposals {
    /** One that has been waiting. */
    public record Overdue(Instance instance, long ballot) {}

    private static final class Open {
        long ballot;
        long madeAt = Long.MAX_VALUE;
        int looks;
    }

    private final Map<Instance, Open> open = new LinkedHashMap<>();

    public synchronized void add(Instance instance, long ballot, long madeAt) {
        Open entry = open.computeIfAbsent(instance.detached(), _ -> new Open());
        entry.ballot = Math.max(entry.ballot, ballot);
        entry.madeAt = Math.min(entry.madeAt, madeAt);
        entry.looks = 0;
    }

    /** No proposal up to this ballot is open here any more. */
    public synchronized void close(Instance instance, long ballot) {
        open.computeIfPresent(instance, (_, entry) -> entry.ballot <= ballot ? null : entry);
    }

    /** The second from which the oldest dates. */
    public synchronized long oldest() {
        return open.values().stream().mapToLong(entry -> entry.madeAt).min().orElse(Long.MAX_VALUE);
    }

    /** Those that have been open at so many earlier calls. */
    public synchronized List<Overdue> look(int patience) {
        List<Overdue> overdue = new ArrayList<>();
        open.forEach((instance, entry) -> {
            if (entry.looks++ >= patience) {
                overdue.add(new Overdue(instance, entry.ballot));
            }
        });
        return overdue;
    }
}
