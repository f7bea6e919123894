// Package verify runs driftcheck verify on real servers: the pitfalls that other verifiers fall into, and what a long run meets.
package verify
