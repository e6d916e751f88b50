package dev.ringfort.admin;

/** The body of every 4xx and 5xx answer: the cause, in words meant for the user. */
public record Failure(String message) {

    public Failure {
        Fields.require(message, "message");
    }
}
