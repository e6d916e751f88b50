package dev.ringfort.cluster.sim.world;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.sim.model.Change;
import dev.ringfort.cluster.sim.model.Violation;
import java.util.function.Predicate;

/** Hears of what happens in a run. An invariant throws a {@link Violation} from here. */
public interface Observer {
    default void began(Request request) {}

    /** Not called if the coordinator has died. The failure is null after a success. */
    default void answered(Request request, Throwable failure) {}

    default void sent(Request request, Change change, boolean logged) {}

    default void acknowledged(Request request, Change change) {}

    /** A change of the metadata has been acknowledged. */
    default void changed(Request request, Predicate<Metadata> hasIt) {}

    default void struck(String fault, Strike strike) {}

    default void ended(String fault, Strike strike) {}
}
