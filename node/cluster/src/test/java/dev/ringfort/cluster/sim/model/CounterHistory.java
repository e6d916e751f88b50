package dev.ringfort.cluster.sim.model;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Checks one counter. Each increment is another power of four, so the total says how often each has counted. */
public final class CounterHistory {
    public static final int MOST_INCREMENTS = 30;

    private final String name;
    private final List<BooleanSupplier> owed = new ArrayList<>();
    private final Set<Integer> refused = new HashSet<>();
    private final List<Integer> keyed = new ArrayList<>();

    public CounterHistory(String name) {
        this.name = name;
    }

    public static long amountOf(int increment) {
        return 1L << (2 * increment);
    }

    public int size() {
        return owed.size();
    }

    public int next() {
        owed.add(() -> false);
        return owed.size() - 1;
    }

    /** The increments that have a key, and may be retried. */
    public List<Integer> keyed() {
        return keyed;
    }

    public void acknowledged(int increment, BooleanSupplier survives) {
        owed.set(increment, survives);
    }

    public void unavailable(int increment) {
        refused.add(increment);
    }

    /** A total is whole if all replicas were read, after every request was over. */
    public void shown(long total, boolean whole) {
        for (int increment = 0; increment <= MOST_INCREMENTS; increment++) {
            long times = (total >>> (2 * increment)) & 3;
            long most = increment < owed.size() && !refused.contains(increment) ? 1 : 0;
            if (times > most || (whole && times < most && owed.get(increment).getAsBoolean())) {
                throw new Violation("increment %d of %s has counted %d times", increment, name, times);
            }
        }
    }
}
