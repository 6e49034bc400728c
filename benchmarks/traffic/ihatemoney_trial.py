"""I Hate Money, a Flask service for shared expenses, from a HAR of simulated groups."""

import json
import pathlib
import random

from harness import Account, Bug, Client, Service

# It sends no mail and asks nobody for exchange rates. Its password hash is made cheap, since each request checks it.
PROGRAM = """
import os
from ihatemoney.currency_convertor import CurrencyConverter
CurrencyConverter.get_rates = lambda self: {"XXX": 1.0}
from ihatemoney.run import create_app
from werkzeug.serving import run_simple
class Settings:
    SQLALCHEMY_DATABASE_URI = f"sqlite:///{os.environ['DATA']}/money.db"
    SECRET_KEY = "for this trial"
    MAIL_SUPPRESS_SEND = True
    PASSWORD_HASH_METHOD = "pbkdf2:sha256:1"
run_simple("127.0.0.1", int(os.environ["PORT"]), create_app(Settings))
"""

API, FORMS, MODELS = "ihatemoney/api/common.py", "ihatemoney/forms.py", "ihatemoney/models.py"
BUGS = [
    Bug("another group's password will do", API, " and auth.username.lower() == project_id:", """:
            kwargs["project_id"] = auth.username"""),
    Bug("no password is needed", API, "        if auth and project_id and", """        if not auth:
            return f(*args, project=Project.query.get(kwargs.pop("project_id")), **kwargs)
        if auth and project_id and"""),
    Bug("a weight may be zero", FORMS, "NumberRange(min=0.1,", "NumberRange(min=0,"),
    Bug("a bill needs no subject", FORMS, '_("What?"), validators=[DataRequired()]', '_("What?")'),
    Bug("two members may have one name", FORMS, "            not self.edit\n", "            False\n"),
    Bug("a bill is stored twice", API, "            return bill.id, 201", """\
            db.session.add(form.export(project))
            db.session.commit()
            return bill.id, 201"""),
    Bug("the amount is a cent too high", FORMS, "float(self.amount.data),", "float(self.amount.data) + 0.01,"),
    Bug("what was paid counts half", MODELS, "paid[bill.payer.id] += bill.", "paid[bill.payer.id] += 0.5 * bill."),
    Bug("a field is renamed", MODELS, '"payer_id": self.payer_id', '"payerId": self.payer_id'),
    Bug("an edit loses the subject", FORMS, "        bill.what = self.what.data\n", ""),
    Bug("a deleted bill stays", API, "Bill.query.delete(project, bill_id)", "Bill.query.get(project, bill_id)"),
    Bug("a missing bill is found", API, '        if not bill:\n            return "Not Found", 404\n', ""),
]  # fmt: skip


def group(client: Client, chance: random.Random, number: int, neighbour: Account | None) -> Account:
    me = (f"trip-{number}", f"Secret-{chance.getrandbits(40)}")
    project = {"name": f"Trip {number}", "id": me[0], "password": me[1], "contact_email": f"ann{number}@example.org"}
    client.send(None, "POST", "/api/projects", project)
    home = f"/api/projects/{me[0]}"
    members = []
    for place in range(chance.randint(1, 2)):
        member = {"name": f"Friend {number} {place}", "weight": chance.choice([1, 1, 2])}
        if chance.random() < 0.15:
            client.send(me, "POST", f"{home}/members", {**member, "weight": 0})
        members.append(client.send(me, "POST", f"{home}/members", member))
        if chance.random() < 0.15:
            client.send(me, "POST", f"{home}/members", member)
    bill = {"date": "2024-03-01", "what": f"Dinner {chance.getrandbits(30)}", "payer": members[0], "payed_for": members}
    bill["amount"] = chance.choice([10, 20, 50])
    if chance.random() < 0.2:
        client.send(me, "POST", f"{home}/bills", {**bill, "what": ""})
    own = f"{home}/bills/{client.send(me, 'POST', f'{home}/bills', bill)}"
    for path in [own, f"{home}/bills", f"{home}/statistics"]:
        client.send(me, "GET", path)
    if chance.random() < 0.3:
        client.send(chance.choice([None, neighbour]), "GET", f"{home}/members")
    if (fate := chance.random()) < 0.6:
        edit = {**bill, "what": f"Lunch {chance.getrandbits(30)}"}
        client.send(me, "PUT", own, edit) if fate < 0.3 else client.send(me, "DELETE", own)
        client.send(me, "GET", own)
    return me


def record(client: Client, folder: pathlib.Path) -> list[str]:
    chance, neighbour = random.Random(1), None
    for number in range(100):
        neighbour = group(client, chance, number, neighbour)
    (folder / "traffic.har").write_text(json.dumps({"log": {"version": "1.2", "entries": client.entries}}))
    return ["traffic.har"]


SERVICE = Service("ihatemoney", ["ihatemoney==7.2.1"], PROGRAM, record, BUGS)
