package dev.ringfort.storage.store;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** What has been done with one table since the store was opened. Safe on any thread. */
final class Activity {
    final LongAdder reads = new LongAdder();
    final LongAdder filesRead = new LongAdder();
    final AtomicLong flushedBytes = new AtomicLong();
    final AtomicLong compactedBytes = new AtomicLong();

    void read(int files) {
        reads.increment();
        if (files > 0) {
            filesRead.add(files);
        }
    }
}
