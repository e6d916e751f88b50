package dev.ringfort.cluster.sim.operation;

import java.util.function.Consumer;

/**
 * A kind of request.
 *
 * @param name heads its column in the table of coverage
 * @param weight its share of the traffic, in about a thousand
 */
public record Operation(String name, int weight, Consumer<Client> action) {}
