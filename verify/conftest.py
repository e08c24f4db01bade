from functools import cache

import pytest

from regretcheck.engine import catalog
from regretcheck.engine.runner import Settings, decide


@pytest.fixture(scope="session")
def result_of(request):
    """A claim's result. The selected claims of a paper are decided together, as they share their runs."""
    selected = {
        item.callspec.params["claim"] for item in request.session.items if "result_of" in item.fixturenames
    }

    @cache
    def results(paper, schedule):
        claims = [claim for claim in catalog.claims_of(paper).values() if claim in selected]
        return {result.id: result for result in decide(claims, Settings(schedule=schedule, jobs=1))}

    return lambda claim, schedule: results(claim.paper, schedule)[claim.id]
