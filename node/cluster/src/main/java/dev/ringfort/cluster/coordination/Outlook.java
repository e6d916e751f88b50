package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.ring.Owner;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a coordinator would make of a request for one range, without sending it. Immutable.
 *
 * @param here the coordinator's datacenter
 * @param up the nodes that it hears from, itself included
 */
public record Outlook(Replicas replicas, String here, Set<HostId> up) {
    /**
     * What would become of a request at one level.
     *
     * @param available false if the request would fail for lack of replicas
     */
    public record Verdict(boolean available, List<Need> needs) {}

    /**
     * One condition of a level.
     *
     * @param datacenter the one in which the replicas are counted, or null for all
     */
    public record Need(@Nullable String datacenter, int required, int alive) {}

    public Outlook {
        up = Set.copyOf(up);
    }

    /** Of a read that finds some data. */
    public Verdict read(Consistency level) {
        return Quota.readWritesBack(level, replicas, here)
                ? write(level)
                : judge(level, replicas.readers().nodes(), Quota.of(level, replicas.readers(), here));
    }

    /** Also of a transaction or a serial read, given the level at which its replicas agree. */
    public Verdict write(Consistency level) {
        return judge(level, replicas.writers(), Quota.ofWrite(level, replicas, here));
    }

    private Verdict judge(Consistency level, List<Owner> asked, List<Quota> quotas) {
        List<Need> needs = quotas.stream().distinct().map(this::need).toList();
        try {
            var _ = new Tally(level, asked, quotas, up::contains);
            return new Verdict(true, needs);
        } catch (CoordinationException.Unavailable tooFew) {
            return new Verdict(false, needs);
        }
    }

    private Need need(Quota quota) {
        long alive =
                quota.candidates().stream().map(Owner::id).filter(up::contains).count();
        return new Need(quota.datacenter(), quota.required(), (int) alive);
    }
}
