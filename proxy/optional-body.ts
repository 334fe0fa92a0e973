/** Route options for a body in which no field is required, so that it may be left out. */
export const bodyIsOptional = {
  preValidation(request: { body: unknown }, _reply: unknown, done: () => void): void {
    request.body ??= {};
    done();
  },
};
