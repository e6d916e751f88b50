package dev.ringfort.server.cli;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.admin.tls.Trust;
import dev.ringfort.server.tls.CredentialsFolder;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** How {@code shell} and {@code admin} know a node and log in. No option takes a password, which any user could see. */
final class ClientOptions {
    @Option(
            names = "--credentials",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description =
                    "Use TLS, trusting the ca.crt in this folder. Its username and password, or its node's key, are used too.")
    @Nullable
    String credentials;

    @Option(
            names = {"-u", "--username"},
            paramLabel = "ROLE",
            scope = ScopeType.INHERIT,
            description = "Log in as this role.")
    @Nullable
    String username;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "Holds the password. Default: RINGFORT_PASSWORD, or ask at the terminal.")
    @Nullable
    String passwordFile;

    ClientSecurity asClient(Surroundings surroundings) {
        var sources = new Sources(surroundings.variables(), null);
        Optional<CredentialsFolder> folder = folder(sources);
        return new ClientSecurity(
                folder.map(found ->
                                found.parse(List.of(Trust.FILE), Trust::parse).context())
                        .orElse(null),
                account(sources, folder, surroundings).orElse(null));
    }

    /** With the nodes' key if the folder has it, unless a role is asked for. */
    ClientSecurity asNodeOrClient(Surroundings surroundings) {
        var sources = new Sources(surroundings.variables(), null);
        return folder(sources)
                .filter(found ->
                        role(sources).isEmpty() && Files.exists(found.path().resolve(Credentials.KEY)))
                .map(found -> found.parse(
                        Credentials.FILES, files -> Credentials.parse(files).context(List.of())))
                .map(tls -> new ClientSecurity(tls, null))
                .orElseGet(() -> asClient(surroundings));
    }

    boolean usesTls(Surroundings surroundings) {
        return folder(new Sources(surroundings.variables(), null)).isPresent();
    }

    private Optional<CredentialsFolder> folder(Sources sources) {
        return sources.find("credentials", credentials, Parse::path).map(CredentialsFolder::new);
    }

    private Optional<String> role(Sources sources) {
        return sources.find("username", username, Function.identity());
    }

    /** Without a name, it is the superuser that a node would be given by the same variables and folder. */
    private Optional<Account> account(Sources sources, Optional<CredentialsFolder> folder, Surroundings surroundings) {
        Optional<Account> standing = SecurityOptions.standingAccount(sources, folder);
        Optional<String> password = sources.find("password-file", passwordFile, Parse::path)
                .map(file -> Account.lineOf(CredentialsFolder.text(file)))
                .or(() -> sources.secret("password"));
        Optional<String> name = role(sources)
                .or(() -> standing.map(Account::username))
                .or(() -> folder.flatMap(found -> found.line(Account.USERNAME)).map(String::strip));
        if (name.isEmpty() && password.isPresent()) {
            throw new UsageException(
                    "there is a password, but no role for it; give --username, or set RINGFORT_USERNAME");
        }
        return name.map(role -> new Account(
                role,
                password.or(() -> standing.filter(known -> known.username().equals(role))
                                .map(Account::password))
                        .orElseGet(() -> ask(role, surroundings))));
    }

    private static String ask(String role, Surroundings surroundings) {
        if (!surroundings.atTerminal()) {
            throw new UsageException(
                    "the password of " + role + " is missing; give --password-file, or set RINGFORT_PASSWORD");
        }
        return typed("Password of " + role);
    }

    /** Reads a line at the terminal without showing it. */
    static String typed(String prompt) {
        char[] line = requireNonNull(System.console()).readPassword("%s: ", prompt);
        return line == null ? "" : new String(line);
    }
}
