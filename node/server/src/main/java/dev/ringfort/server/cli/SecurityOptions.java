package dev.ringfort.server.cli;

import dev.ringfort.admin.Account;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.server.node.Security;
import dev.ringfort.server.tls.CredentialsFolder;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code node} and {@code dev} keep strangers out. */
final class SecurityOptions {
    @Option(
            names = "--credentials",
            paramLabel = "DIR",
            description =
                    "The folder that `ringfort credentials` has made. It turns on TLS and logins, and is needed beyond loopback.")
    @Nullable
    String credentials;

    Optional<Path> folder(Sources sources) {
        return sources.find("credentials", credentials, Parse::path);
    }

    Security security(Sources sources) {
        Optional<Path> folder = folder(sources);
        Optional<Account> superuser = standingAccount(sources, folder.map(CredentialsFolder::new));
        superuser.ifPresent(SecurityOptions::requireUsable);
        return new Security(folder.orElse(null), superuser.orElse(null));
    }

    /** The superuser of the variables, or else the folder's account, unless its password has been taken away. */
    static Optional<Account> standingAccount(Sources sources, Optional<CredentialsFolder> folder) {
        return both(
                        sources.secret("superuser"),
                        sources.secret("superuser-password"),
                        "set both RINGFORT_SUPERUSER and RINGFORT_SUPERUSER_PASSWORD, or neither")
                .or(() -> folder.filter(found -> found.line(Account.PASSWORD).isPresent())
                        .flatMap(found -> both(
                                found.line(Account.USERNAME),
                                found.line(Account.PASSWORD),
                                found.path() + " has the file password, so it must have the file username too")));
    }

    private static Optional<Account> both(Optional<String> name, Optional<String> password, String otherwise) {
        if (name.isPresent() != password.isPresent()) {
            throw new UsageException(otherwise);
        }
        return name.map(role -> new Account(role.strip(), password.orElseThrow()));
    }

    private static void requireUsable(Account superuser) {
        Optional<String> flaw = Role.isValidName(superuser.username())
                ? Account.flawOf(superuser.password())
                : Optional.of(Role.NAME_RULE);
        flaw.ifPresent(rule -> {
            throw new UsageException("the superuser cannot be created: " + rule);
        });
    }
}
