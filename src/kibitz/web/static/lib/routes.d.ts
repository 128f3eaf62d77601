// What each route takes and answers, looked up in the types that `npm run types` generates.

import type { components, paths } from "./openapi.js";

export type Schemas = components["schemas"];
export type Method = "GET" | "POST" | "DELETE";

type Routes = { [P in keyof paths as P extends `/api/v1${infer Rest}` ? Rest : never]: paths[P] };
type Operation<M extends Method, R extends keyof Routes> = Routes[R][Lowercase<M> &
  keyof Routes[R]];
type RouteOf<M extends Method> = {
  [R in keyof Routes]: Operation<M, R> extends object ? R : never;
}[keyof Routes];

/** `/matches/{match}` with any text for its parameter. */
type Filled<R> = R extends `${infer Head}{${string}}${infer Tail}`
  ? `${Head}${string}${Filled<Tail>}`
  : R;
/** One "/" for each in the path, since `${string}` alone would match several segments. */
type Depth<P> = P extends `${string}/${infer Rest}` ? `/${Depth<Rest>}` : "";
type Bare<P> = P extends `${infer Path}?${string}` ? Path : P;
type Find<M extends Method, P, R extends keyof Routes = RouteOf<M>> = R extends unknown
  ? [P, Depth<P>] extends [Filled<R>, Depth<R>]
    ? Operation<M, R>
    : never
  : never;
type Found<M extends Method, P> = P extends unknown ? Find<M, Bare<P>> : never;
type Json<T> = { content: { "application/json": T } };
type Declared<O> = O extends { responses: { 200: Json<infer T> } } ? T : never;
type Taken<O> = O extends { requestBody: Json<infer T> } ? T : Blob | undefined;

export type PathOf<M extends Method> = Filled<RouteOf<M>> | `${Filled<RouteOf<M>>}?${string}`;
export type Answer<M extends Method, P> = Declared<Found<M, P>>;
export type Body<M extends Method, P> = Taken<Found<M, P>>;
