package dev.ringfort.core.port;

import java.util.random.RandomGenerator;

/** One node's surroundings. Every part, {@code random} included, is safe on any thread unless it says otherwise. */
public record Ports(Clock clock, RandomGenerator random, Scheduler scheduler, Disk disk, Network network) {}
