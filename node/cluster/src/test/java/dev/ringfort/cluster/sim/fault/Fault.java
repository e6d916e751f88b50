package dev.ringfort.cluster.sim.fault;

import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import java.util.Optional;
import java.util.function.Function;

/**
 * A kind of fault.
 *
 * @param name heads its row in the table of coverage
 * @param weight how often it strikes, relative to the others
 * @param begin strikes, unless nothing is open to it at the moment
 */
public record Fault(String name, int weight, Function<World, Optional<Strike>> begin) {}
