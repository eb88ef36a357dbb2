"""What `train reader --set` may change."""

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    epochs: int = Field(2, ge=1, le=100, description="Passes over the texts")
    learning_rate: float = Field(4e-5, gt=0, lt=1, description="The top layer's peak rate")
    seed: int = Field(0, ge=0, description="Decides which texts are held out, and their order")
