package dev.ringfort.e2e.trial;

import dev.ringfort.admin.TableStats;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Nodes that each hold all of the data, and what can be seen of their progress without reading any of it. */
record Replicas(List<Node> nodes) {
    private static final double SECONDS_BETWEEN_LOOKS = 0.5;
    private static final int SECONDS_TO_SETTLE = 900;

    /** Three nodes of one datacenter, which have not been started. */
    static Replicas three(Site site, String memory) throws IOException {
        List<Node> nodes = new ArrayList<>();
        for (int number = 1; number <= 3; number++) {
            nodes.add(site.node("node-" + number, number, memory));
        }
        return new Replicas(nodes);
    }

    Replicas without(Node node) {
        return new Replicas(nodes.stream().filter(other -> !other.equals(node)).toList());
    }

    /** Launches them all, and waits until each sees so many members up. */
    void start(int members) {
        nodes.forEach(Node::launch);
        nodes.forEach(Node::awaitUp);
        nodes.forEach(node -> node.admin().awaitMembers(members));
    }

    void kill() {
        nodes.forEach(Node::kill);
    }

    void flush() {
        nodes.forEach(node -> node.admin().flush());
    }

    void compact() {
        nodes.forEach(node -> node.admin().compact());
    }

    /** In SSTables only, so it says nothing of what has not been flushed. */
    long unrepairedBytes() {
        return nodes.stream()
                .flatMap(node -> node.admin().stats().stream())
                .mapToLong(TableStats::unrepairedBytes)
                .sum();
    }

    long hintBytes() {
        return nodes.stream().mapToLong(Replicas::hintBytes).sum();
    }

    static Path hints(Node node) {
        return node.data().resolve("hints");
    }

    /** Any thread may ask. */
    static long hintBytes(Node node) {
        return size(hints(node).toFile());
    }

    /** Returns whether the condition came true before the watch showed so many seconds. */
    static boolean await(Stopwatch watch, double seconds, BooleanSupplier condition) {
        while (watch.seconds() < seconds) {
            if (condition.getAsBoolean()) {
                return true;
            }
            Stopwatch.pause(Math.clamp(seconds - watch.seconds(), 0, SECONDS_BETWEEN_LOOKS));
        }
        return false;
    }

    /** Unlike a walk by {@code Files}, this counts a file that is deleted meanwhile as empty. */
    static long size(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(Replicas::size).sum();
    }

    static void settle(String otherwise, BooleanSupplier condition) {
        if (!await(Stopwatch.start(), SECONDS_TO_SETTLE, condition)) {
            throw new Violation("%s", otherwise);
        }
    }
}
