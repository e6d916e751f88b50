package dev.ringfort.storage.fragment;

import java.util.function.IntPredicate;

/** Binary search over anything that has indexes. */
public final class Bisect {
    private Bisect() {}

    /** The first index from which the test holds, or {@code to} if it holds nowhere before that. */
    public static int first(int from, int to, IntPredicate test) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
