package dev.ringfort.admin;

import java.util.List;

/**
 * Tokens of a table for which a node has lost data, and which it does not serve until it has refilled them.
 *
 * @param after the range starts after this token
 * @param upTo and ends with this one
 * @param cause names the file
 */
public record Damage(String keyspace, String table, long after, long upTo, String cause) {
    public record Report(List<Damage> damage) {}
}
