package dev.ringfort.server.admin;

import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import dev.ringfort.admin.Account;
import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.access.Rights;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.server.http.Refusal;
import dev.ringfort.server.http.Request;
import dev.ringfort.server.login.LoginException;
import dev.ringfort.server.login.Logins;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Lets only nodes and superusers call the admin API, whatever the path. Safe on any thread that may wait. */
record Doorkeeper(Logins logins, Supplier<Roles> roles) {
    private static final int TOO_MANY_REQUESTS = 429;

    void requireAdministrator(Request request) {
        if (request.isFromNode() || !logins.areNeeded()) {
            return;
        }
        Account account = request.header("Authorization")
                .flatMap(Account::ofBasic)
                .orElseThrow(
                        () -> Refusal.challenge(
                                "the admin API needs a superuser's login or a node's certificate; give --username or --credentials"));
        Login login = logIn(request, account);
        if (roles.get().rightsOf(login).filter(Rights::isSuperuser).isEmpty()) {
            throw new Refusal(HTTP_FORBIDDEN, "the admin API is for superusers, and " + login.role() + " is none");
        }
    }

    private Login logIn(Request request, Account account) {
        try {
            return logins.check(request.caller(), account).join();
        } catch (CompletionException wrapped) {
            if (!(wrapped.getCause() instanceof LoginException refused)) {
                throw wrapped;
            }
            String reason = String.valueOf(refused.getMessage());
            throw refused.isPassing() ? new Refusal(TOO_MANY_REQUESTS, reason) : Refusal.challenge(reason);
        }
    }
}
