"""Better Auth's organisations, a JSON service with cookie sessions, from a HAR of simulated browsers."""

import json
import pathlib
import random

from harness import Browser, Bug, Client, Service

# Its password hash is left out, since each run signs people up.
PROGRAM = """
import { createServer } from "node:http";
import { betterAuth } from "better-auth";
import { getMigrations } from "better-auth/db/migration";
import { toNodeHandler } from "better-auth/node";
import { organization } from "better-auth/plugins/organization";
import pg from "pg";
const password = { hash: async (it) => it, verify: async ({ hash, password }) => hash === password };
const options = {
  baseURL: `http://127.0.0.1:${process.env.PORT}`,
  secret: "a secret for this trial, and for nothing else",
  database: new pg.Pool({ connectionString: process.env.DATABASE }),
  emailAndPassword: { enabled: true, password },
  telemetry: { enabled: false },
  plugins: [organization()],
};
await (await getMigrations(options)).runMigrations();
createServer(toNodeHandler(betterAuth(options))).listen(process.env.PORT, "127.0.0.1");
"""

ROUTES = "better-auth/dist/plugins/organization/routes/crud-org.mjs"
ADD_MEMBER = "member = await adapter.createMember(data);"
BUGS = [
    Bug("anyone may read", ROUTES, "!await adapter.checkMembership", "false && !await adapter.checkMembership"),
    Bug("a stranger's delete succeeds", ROUTES, "const organizationId = ctx.body.organizationId;\n", """\
        const organizationId = ctx.body.organizationId;
        if (!await getOrgAdapter(ctx.context, options).findMemberByOrgId({ userId: session.user.id, organizationId }))
            return ctx.json({});
"""),
    Bug("a guest's refusal is a crash", ROUTES, 'ctx.headers)) throw APIError.fromStatus("UNAUTHORIZED")',
        "ctx.headers)) throw 0"),
    Bug("a name may be empty", ROUTES, "name: z.string().min(1)", "name: z.string()"),
    Bug("a slug is not checked", ROUTES, "if (await adapter.findOrganizationBySlug(ctx.body.slug))", "if (false)"),
    Bug("the maker joins twice", ROUTES, ADD_MEMBER, ADD_MEMBER + ADD_MEMBER),
    Bug("the count is one too high", "better-auth/dist/plugins/organization/routes/crud-members.mjs",
        "\t\tmembers,\n\t\ttotal\n", "members, total: total + 1"),
    Bug("a field is renamed", ROUTES, "members: [member]", "people: [member]"),
    Bug("the maker is no owner", ROUTES, 'creatorRole || "owner"', 'creatorRole || "admin"'),
    Bug("an update is lost", ROUTES, "adapter.updateOrganization(organizationId, ctx.body.data)",
        "adapter.findOrganizationById(organizationId)"),
    Bug("a deleted organisation stays", ROUTES, "await adapter.deleteOrganization(organizationId);", ""),
    Bug("the slug is stored as the name", ROUTES, "\t\t\t...orgData,\n", "...orgData, name: orgData.slug,"),
]  # fmt: skip


def person(client: Client, chance: random.Random, number: int, neighbour: Browser) -> Browser:
    me, home = Browser(), "/api/auth/organization"
    account = {
        "name": f"Ann {number}",
        "email": f"ann{number}@example.org",
        "password": f"Secret-{chance.getrandbits(40)}",
    }
    client.send(me, "POST", "/api/auth/sign-up/email", account)
    team = {"name": f"Team {chance.getrandbits(30)}", "slug": f"team-{chance.getrandbits(30)}"}
    if chance.random() < 0.2:
        client.send(Browser(), "POST", f"{home}/create", team)
    if chance.random() < 0.2:
        client.send(me, "POST", f"{home}/create", {**team, "name": ""})
    own = {"organizationId": client.send(me, "POST", f"{home}/create", team)["id"]}
    query = f"?organizationId={own['organizationId']}"
    if chance.random() < 0.2:
        client.send(me, "POST", f"{home}/create", {**team, "name": f"Team {chance.getrandbits(30)}"})
    client.send(me, "GET", f"{home}/list-members{query}")
    if number > 0 and chance.random() < 0.3:
        client.send(neighbour, "GET", f"{home}/get-organization{query}")
    if number > 0 and chance.random() < 0.2:
        client.send(neighbour, "POST", f"{home}/delete", own)
    if (fate := chance.random()) < 0.3:
        client.send(me, "POST", f"{home}/update", {**own, "data": {"name": f"Club {chance.getrandbits(30)}"}})
    elif fate < 0.6:
        client.send(me, "POST", f"{home}/delete", own)
    client.send(me, "GET", f"{home}/get-organization{query}")
    return me


def record(client: Client, folder: pathlib.Path) -> list[str]:
    chance, neighbour = random.Random(1), Browser()
    for number in range(80):
        neighbour = person(client, chance, number, neighbour)
    (folder / "traffic.har").write_text(json.dumps({"log": {"version": "1.2", "entries": client.entries}}))
    return ["traffic.har"]


PACKAGES = ["better-auth@1.7.30", "pg@8.23.1"]
SERVICE = Service("better-auth", PACKAGES, PROGRAM, record, BUGS, needs_postgres=True, is_node=True)
