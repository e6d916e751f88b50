package dev.ringfort.e2e.load;

/**
 * One execution of a statement.
 *
 * @param due when its latency starts to count, in nanoseconds
 */
record Request(Operation operation, int row, long due) {}
