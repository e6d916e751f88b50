package dev.ringfort.cluster.sim.world;

import dev.ringfort.cluster.sim.model.Change;

/** Hears of what happens in a run. An invariant throws a {@link Violation} from here. */
public interface Observer {
    default void began(Request request) {}

    /** Not called if the coordinator has died. The failure is null after a success. */
    default void answered(Request request, Throwable failure) {}

    default void sent(Request request, Change change, boolean logged) {}

    default void acknowledged(Request request, Change change) {}

    default void struck(String fault, Strike strike) {}

    default void ended(String fault, Strike strike) {}
}
