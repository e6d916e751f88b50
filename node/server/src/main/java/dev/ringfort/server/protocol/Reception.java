package dev.ringfort.server.protocol;

import dev.ringfort.admin.Account;
import dev.ringfort.cluster.access.Login;
import dev.ringfort.core.port.Loop;
import dev.ringfort.cql.api.Session;
import dev.ringfort.server.login.LoginException;
import dev.ringfort.server.login.Logins;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gives one connection its session. Only its loop may touch it. */
record Reception(Loop loop, InetAddress client, Logins logins, Sessions sessions) {
    interface Sessions {
        Session open(Loop loop, @Nullable Login login);
    }

    /** Null if a login is needed. */
    @Nullable
    Session withoutLogin() {
        return logins.areNeeded() ? null : sessions.open(loop, null);
    }

    /** Completes on the loop, or fails there with a {@link LoginException}. */
    CompletableFuture<Session> logIn(Account account) {
        return logins.check(client, account)
                .whenCompleteAsync((_, _) -> {}, loop)
                .thenApply(login -> sessions.open(loop, login));
    }
}
