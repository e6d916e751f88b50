package dev.ringfort.e2e.trial;

import dev.ringfort.admin.AdminApi;
import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Damage;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.Ring;
import dev.ringfort.admin.TableSelection;
import dev.ringfort.admin.TableStats;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;

/** One node's admin API, for the trials' keyspace. A call that fails is a violation. Any thread may use it. */
record Admin(AdminClient client, InetSocketAddress node) {
    private static final TableSelection TABLES = new TableSelection(Client.KEYSPACE, List.of());
    private static final int QUIET_LOOKS = 5;
    private static final int SECONDS_TO_REST = 1800;
    private static final int SECONDS_TO_MEET = 60;

    private interface Call<T> {
        T make() throws AdminException;
    }

    void flush() {
        var _ = ask("flush", () -> {
            client.flush(node, TABLES);
            return TABLES;
        });
    }

    void compact() {
        var _ = ask("compact", () -> {
            client.compact(node, TABLES);
            return TABLES;
        });
    }

    void repair() {
        var _ = ask("repair", () -> client.repair(node, TABLES, false));
    }

    List<Damage> verify() {
        return ask("verify", () -> client.verify(node, TABLES));
    }

    List<Damage> scrub() {
        return ask("scrub", () -> client.scrub(node, TABLES));
    }

    /** One that has no labels. */
    double metric(String name) {
        URI uri = URI.create(
                "http://%s:%d%s".formatted(node.getAddress().getHostAddress(), Ports.METRICS, AdminApi.METRICS));
        try (InputStream in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(name + " "))
                    .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                    .findAny()
                    .orElseThrow(() -> new Violation("%s has no metric %s", node, name));
        } catch (IOException e) {
            throw new Violation("%s gives no metrics: %s", node, e);
        }
    }

    TableStats stats(String table) {
        return ask("tablestats", () -> client.tableStats(node, new TableSelection(Client.KEYSPACE, List.of(table))))
                .getFirst();
    }

    List<TableStats> stats() {
        return ask("tablestats", () -> client.tableStats(node, TABLES));
    }

    /** Looks several times, since there is a gap between one compaction and the next. */
    void awaitRest() {
        var watch = Stopwatch.start();
        int quiet = 0;
        while (quiet < QUIET_LOOKS) {
            if (watch.seconds() > SECONDS_TO_REST) {
                throw new Violation("compaction has not come to rest in %d s", SECONDS_TO_REST);
            }
            Stopwatch.pause(0.25);
            quiet = ask("compactionstats", () -> client.compactions(node))
                            .compactions()
                            .isEmpty()
                    ? quiet + 1
                    : 0;
        }
    }

    /** Waits until the node hears from so many full members, itself included. */
    void awaitMembers(int count) {
        await(
                count + " members up",
                ring -> ring.members().stream()
                                .filter(member -> member.up() && member.state() == Ring.Member.State.NORMAL)
                                .count()
                        >= count);
    }

    void await(String what, Predicate<Ring> condition) {
        var watch = Stopwatch.start();
        while (!condition.test(ask("status", () -> client.ring(node)))) {
            if (watch.seconds() > SECONDS_TO_MEET) {
                throw new Violation("%s does not see %s", node.getHostString(), what);
            }
            Stopwatch.pause(0.05);
        }
    }

    void cleanUp() {
        var _ = ask("cleanup", () -> {
            client.cleanUp(node);
            return TABLES;
        });
    }

    private <T> T ask(String verb, Call<T> call) {
        try {
            return call.make();
        } catch (AdminException e) {
            throw new Violation("admin %s failed on %s: %s", verb, node.getHostString(), e.getMessage());
        }
    }
}
