package dev.ringfort.cql.access;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cql.api.CqlException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks one session's requests against the roles as they are at that moment. Only the session's loop may touch it. */
public final class Guard {
    private final @Nullable Login login;

    private Roles known = Roles.NONE;
    private @Nullable Caller caller;

    /** The login is null for a session that was opened while the cluster had no roles. */
    public Guard(@Nullable Login login) {
        this.login = login;
    }

    /** Throws {@link CqlException.Unauthorized} unless the session may go on, and has all that is needed. */
    @SuppressWarnings("ReferenceEquality") // Identity is what makes the usual answer cost one comparison.
    public void require(Roles roles, List<Grant> needs) {
        if (login == null && roles.isEmpty()) {
            return;
        }
        if (caller == null || roles != known) {
            caller = Caller.of(login, roles);
            known = roles;
        }
        for (Grant need : needs) {
            caller.require(need);
        }
    }
}
