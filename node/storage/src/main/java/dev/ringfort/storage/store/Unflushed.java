package dev.ringfort.storage.store;

import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.memtable.Memtable;

/**
 * A memtable, and how much of the log it keeps from being reclaimed.
 *
 * @param since all its writes lie after this position
 */
record Unflushed(Memtable memtable, LogPosition since) {}
